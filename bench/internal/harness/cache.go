package harness

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
)

// Recall returns what [Remember] last stored under key, in this run or an earlier one.
func Recall[T any](key string) (value T, ok bool) {
	path, err := notePath(key)
	if err != nil {
		return value, false
	}
	text, err := os.ReadFile(path)
	ok = err == nil && json.Unmarshal(text, &value) == nil
	return value, ok
}

// Remember stores value under key, in the user's cache folder.
func Remember(key string, value any) error {
	path, err := notePath(key)
	if err != nil {
		return err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

func notePath(key string) (string, error) {
	hash := sha256.Sum256([]byte(key))
	return cachePath(fmt.Sprintf("%x.json", hash[:12]))
}
