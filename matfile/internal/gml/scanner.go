package gml

import (
	"bytes"

	"github.com/nmf/nmf/internal/fault"
)

type token int

const (
	end token = iota
	opening
	closing
	word
	quoted
	unclosedQuote
)

type scanner struct {
	text     []byte
	at, line int
}

// next returns the next token, and the text of a word or a string.
func (s *scanner) next() (token, []byte) {
	for inComment := false; s.at < len(s.text); s.at++ {
		c := s.text[s.at]
		if inComment = c == '#' || inComment && c != '\n'; c == '\n' {
			s.line++
		} else if c > ' ' && !inComment {
			break
		}
	}
	if s.at == len(s.text) {
		return end, nil
	}
	start := s.at
	switch s.at++; s.text[start] {
	case '[':
		return opening, nil
	case ']':
		return closing, nil
	case '"':
		text, _, closed := bytes.Cut(s.text[s.at:], []byte(`"`))
		if !closed {
			return unclosedQuote, nil
		}
		s.at, s.line = s.at+len(text)+1, s.line+bytes.Count(text, []byte("\n"))
		return quoted, text
	}
	for s.at < len(s.text) && s.text[s.at] > ' ' && s.text[s.at] != '[' && s.text[s.at] != ']' && s.text[s.at] != '"' {
		s.at++
	}
	return word, s.text[start:s.at]
}

// list visits each key and value up to the closing bracket or, if the list is
// not nested, the end. A nil value opens a list, which visit must read.
func (s *scanner) list(nested bool, visit func(key, value []byte) error) error {
	for start := s.line; ; {
		t, key := s.next()
		switch {
		case t == closing && nested, t == end && !nested:
			return nil
		case t == end:
			return cutShort(start)
		case t != word:
			return fault.Invalid("line %d: found a stray bracket or string, want a key", s.line)
		}
		t, value := s.next()
		if t != opening && t != word && t != quoted {
			return fault.Invalid("line %d: the key %.40q has no value, or its string no end", s.line, key)
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
}

// skip passes over the list that a nil value opened, however deep.
func (s *scanner) skip(value []byte) error {
	for start, depth := s.line, 1; value == nil && depth > 0; {
		switch t, _ := s.next(); t {
		case opening:
			depth++
		case closing:
			depth--
		case end, unclosedQuote:
			return cutShort(start)
		}
	}
	return nil
}

func cutShort(line int) error {
	return fault.Invalid("the list that opens on line %d has no end: the file may be cut short", line)
}
