package hooks

import (
	"context"
	"slices"

	"guild/hooks/gate"
)

// accountForLane spends a lane's budget and journals a dispatch. A call that is denied anyway costs nothing.
func accountForLane(ctx context.Context, t *Turn) error {
	if slices.ContainsFunc(t.objections, func(o objection) bool { return o.Verdict == gate.Deny }) {
		return nil
	}
	if o := gate.Account(ctx, t.Workspace, t.Call, t.Effects); o != nil {
		t.Object("gate", *o)
	}
	return nil
}
