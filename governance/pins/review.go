package pins

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"guild/governance/actor"
	"guild/governance/finding"
	"guild/governance/store"
)

// Change is what a review does to the pins.
type Change int

// The changes. Add never replaces what is pinned, so an agent may ask for it.
const (
	Keep Change = iota
	Add
	Replace
	Remove
)

// Request is one run of `guild audit mcp`.
type Request struct {
	By actor.Actor
	// Servers limits the review. By default it covers those that the project defines or has pinned.
	Servers []string
	// Personal adds the servers that only the user's own settings define.
	Personal bool
	Listings map[string]*Listing
	// Start runs each stdio server, for at most Timeout, to list its tools.
	Start   bool
	Timeout time.Duration
	Change  Change
}

// Server is the outcome for one server.
type Server struct {
	Name string `json:"name"`
	Comparison
	DefinedIn []string `json:"defined_in"`
	// Tools counts those of the last listing, and Fresh says that this review made it.
	Tools int  `json:"tools"`
	Fresh bool `json:"fresh"`
}

// Review is the outcome for all of them.
type Review struct {
	Report  finding.Report
	Servers []Server
}

func (r Request) permitted() error {
	switch {
	case r.Change == Replace || r.Change == Remove:
		return r.By.RequirePerson("replace or remove an MCP server's pin")
	case r.Start:
		return r.By.RequirePerson("have guild start an MCP server")
	}
	return nil
}

// Review compares servers with their pins, remembers fresh listings for the gate, and changes pins as asked.
func (s Store) Review(ctx context.Context, request Request) (Review, error) {
	if err := request.permitted(); err != nil {
		return Review{}, err
	}
	defined, unread := s.definitions("")
	names, err := s.choose(request, defined)
	if err != nil {
		return Review{}, err
	}
	review := Review{Report: finding.Report{Action: "audit mcp", Skipped: unread}, Servers: []Server{}}
	for _, name := range names {
		v := visit{Store: s, Request: request, name: name, definitions: defined[name], fresh: request.Listings[name], report: &review.Report}
		server, err := v.run(ctx)
		if err != nil {
			return Review{}, err
		}
		review.Servers = append(review.Servers, server)
	}
	review.Report.Sort()
	return review, nil
}

func (s Store) choose(request Request, defined map[string][]Definition) ([]string, error) {
	names, err := s.names()
	if err != nil {
		return nil, err
	}
	names = slices.AppendSeq(names, maps.Keys(request.Listings))
	for name, definitions := range defined {
		shared := slices.ContainsFunc(definitions, func(d Definition) bool { return !d.isPersonal() })
		if shared || request.Personal || slices.Contains(request.Servers, name) {
			names = append(names, name)
		}
	}
	for _, name := range request.Servers {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("no MCP server is named %q; `guild audit mcp --user` lists them", name)
		}
	}
	if len(request.Servers) > 0 {
		names = slices.Clone(request.Servers)
	}
	return sortedSet(names), nil
}

// visit is the review of one server.
type visit struct {
	Store
	Request
	name        string
	definitions []Definition
	fresh       *Listing
	report      *finding.Report
}

func (v visit) run(ctx context.Context) (Server, error) {
	if v.Change == Remove {
		return v.outcome(nil, nil), v.forget(v.name)
	}
	pins, remembered, err := v.load(v.name)
	if errors.As(err, new(store.NewerError)) {
		return Server{}, err
	}
	if err != nil && v.Change != Replace {
		v.report.Add(Damaged(v.name, err))
		server := v.outcome(nil, nil)
		server.Comparison = Comparison{Unverifiable, []string{"its pin is damaged"}}
		return server, nil
	}
	if v.Start && v.fresh == nil && len(v.definitions) > 0 {
		if v.fresh, err = v.definitions[0].list(ctx, v.Root, v.Timeout); err != nil && len(v.definitions[0].Words) > 0 {
			return Server{}, fmt.Errorf("MCP server %q: %w", v.name, err)
		} else if err != nil {
			v.report.Skip(v.name, err.Error())
		}
	}
	before := compare(pins, v.definitions, remembered.Listed)
	poisoned := v.inspect(pins)
	// Otherwise an agent could undo a mismatch with a file of its own making.
	if v.fresh != nil && (!v.By.IsAgent() || before.Status != Mismatch) {
		remembered.Listed = v.fresh
	}
	server := v.outcome(pins, remembered.Listed)
	pinning := v.Change == Replace || v.Change == Add && server.Status != Mismatch && !poisoned
	if pinning {
		pin, err := v.newPin(pins, remembered.Listed)
		if err != nil {
			return Server{}, err
		}
		if err := v.pinFile(v.name).Save(pin); err != nil {
			return Server{}, err
		}
		remembered.Pinned, server = &pin, v.outcome([]Pin{pin}, remembered.Listed)
	}
	v.judge(server, remembered.Listed, pins)
	if pinning || v.fresh != nil {
		return server, v.memoryFile(v.name).Save(remembered)
	}
	return server, nil
}

// newPin keeps the parts of the present pin that cannot be seen now.
func (v visit) newPin(present []Pin, listing *Listing) (Pin, error) {
	pin := Pin{Server: v.name, Listing: listing}
	for _, d := range v.definitions {
		if !slices.Contains(pin.Launches, d.launch) {
			pin.Launches = append(pin.Launches, d.launch)
		}
	}
	for _, old := range present {
		if len(old.Launches) > 0 && (len(pin.Launches) == 0 || v.Change == Add) {
			pin.Launches = old.Launches
		}
		if old.Listing != nil && (pin.Listing == nil || v.Change == Add) {
			pin.Listing = old.Listing
		}
	}
	if !pin.isWhole(v.name) {
		return Pin{}, fmt.Errorf("there is nothing to pin of MCP server %q; give its tools with --tools FILE", v.name)
	}
	return pin, nil
}

func (v visit) outcome(pins []Pin, listing *Listing) Server {
	server := Server{Name: v.name, Comparison: compare(pins, v.definitions, listing), DefinedIn: []string{}, Fresh: v.fresh != nil}
	for _, d := range v.definitions {
		server.DefinedIn = append(server.DefinedIn, d.File)
	}
	if listing != nil {
		server.Tools = len(listing.Tools)
	}
	return server
}
