package store

import (
	"bytes"
	"fmt"

	"gopkg.in/yaml.v3"
)

// The YAML library bounds nesting and aliases. It spends some hundred bytes on
// each value, though, and compares each key of a mapping with every other.
const (
	maxSeparators = 1_000_000
	maxKeys       = 5_000
)

// Unmarshal is yaml.Unmarshal within the limits, for a file that is not guild's.
func Unmarshal(content []byte, into any) error {
	const name = "the file"
	if err := checkSeparators(name, content); err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		return err
	}
	if err := checkKeys(name, &document); err != nil {
		return err
	}
	return document.Decode(into)
}

// checkSeparators bounds the number of values before any is built: each needs one of these marks.
func checkSeparators(name string, content []byte) error {
	if len(content) <= maxSeparators {
		return nil
	}
	count := 0
	for _, mark := range []byte(",:-?[{") {
		count += bytes.Count(content, []byte{mark})
	}
	if count > maxSeparators {
		return fmt.Errorf("%s has more than the limit of %d YAML separators", name, maxSeparators)
	}
	return nil
}

func checkKeys(name string, node *yaml.Node) error {
	if node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys {
		return fmt.Errorf("%s:%d: a mapping has more than the limit of %d keys", name, node.Line, maxKeys)
	}
	for _, child := range node.Content {
		if err := checkKeys(name, child); err != nil {
			return err
		}
	}
	return nil
}
