package policy

// Lanes holds the settings for delegated work and the wiki.
type Lanes struct{}

var laneKeys []*Key
