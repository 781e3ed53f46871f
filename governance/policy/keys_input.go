package policy

// Input holds the settings for outside content.
type Input struct{}

var inputKeys []*Key
