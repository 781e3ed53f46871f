package policy

import (
	"fmt"
	"slices"
	"strings"
)

// Direction is what a change does to the protection.
type Direction string

// The directions. A changed command counts as loosening.
const (
	Loosens  Direction = "loosens"
	Tightens Direction = "tightens"
	Neutral  Direction = "neutral"
)

// Change is one difference between two sets of values. Each item added to or
// removed from a list is a change of its own.
type Change struct {
	Key       string    `json:"key"`
	Direction Direction `json:"direction"`
	From      string    `json:"from"`
	To        string    `json:"to"`
	// Summary says it in words: "tier goes from read to full".
	Summary string `json:"summary"`
}

// Compare lists what changes from before to after.
func Compare(before, after Values) []Change {
	var changes []Change
	for _, key := range Keys() {
		from, to := before.Of(key), after.Of(key)
		switch {
		case slices.Equal(from, to):
		case key.IsList():
			changes = append(changes, key.compareLists(from, to)...)
		default:
			changes = append(changes, key.compareItems(from, to))
		}
	}
	return changes
}

// Loosening keeps the changes that need a person.
func Loosening(changes []Change) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Direction != Loosens })
}

func (k *Key) compareItems(from, to Value) Change {
	change := Change{Key: k.Name, From: from.Text(), To: to.Text(), Direction: Loosens}
	if k.Kind == Plain {
		change.Direction = Neutral
	} else if slices.Equal(k.stricter(to, from), to) {
		change.Direction = Tightens
	}
	switch {
	case change.From == "":
		change.Summary = fmt.Sprintf("%s becomes %s", k.Name, shown(change.To))
	case change.To == "":
		change.Summary = fmt.Sprintf("%s is no longer %s", k.Name, shown(change.From))
	default:
		change.Summary = fmt.Sprintf("%s goes from %s to %s", k.Name, shown(change.From), shown(change.To))
	}
	return change
}

func (k *Key) compareLists(from, to Value) []Change {
	var changes []Change
	inFrom, inTo := from.Set(), to.Set()
	direction := func(tightens bool) Direction {
		if tightens {
			return Tightens
		}
		return Loosens
	}
	var keptBefore, keptAfter Value
	for _, item := range from {
		if inTo[item] {
			keptBefore = append(keptBefore, item)
			continue
		}
		changes = append(changes, Change{Key: k.Name, From: item, Direction: direction(!k.restricts(item)), Summary: k.Name + " loses " + shown(item)})
	}
	for _, item := range to {
		if inFrom[item] {
			keptAfter = append(keptAfter, item)
			continue
		}
		changes = append(changes, Change{Key: k.Name, To: item, Direction: direction(k.restricts(item)), Summary: k.Name + " gains " + shown(item)})
	}
	negated := func(item string) bool { return strings.HasPrefix(item, "!") }
	if k.Paths && slices.ContainsFunc(keptAfter, negated) && !slices.Equal(keptBefore, keptAfter) {
		changes = append(changes, Change{Key: k.Name, Direction: Loosens, Summary: k.Name + ` is reordered, which changes what its "!" patterns exempt`})
	}
	return changes
}

func shown(item string) string {
	if strings.ContainsAny(item, " \t\n") {
		return "`" + item + "`"
	}
	return item
}
