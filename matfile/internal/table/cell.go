package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/nmf/nmf/matfile/internal/number"
)

// A kind is what a cell seems to be, seen alone.
type kind int

const (
	empty    kind = iota
	missing       // NA and its like
	numeric       // a number in some notation, or a spreadsheet's error in place of one
	quantity      // meant as a value, but more than a plain number: $5, <0.1, 12%, TRUE
	word          // any other text
	kinds
)

// pattern compiles on first use, which keeps it out of a program's start-up.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	adornedNumber = pattern(`^[-+−(<>~≤≥\p{Sc} ]*\p{Nd}[\p{Nd}.,．' ]*[%)\p{Sc};* ]*$|^[-+]?\d+[.,]\d+ ?\pL{1,3}$`)
	dottedName    = pattern(`^\d+\.\d+\.\d+`) // a date or a section
	sheetError    = pattern(`^#[A-Z/0]+[!?]$|^###+$`)
	withThousands = map[byte]func() *regexp.Regexp{
		'.': pattern(`^[-+]?[1-9]\d{0,2}([, '’\x{a0}\x{202f}]\d{3})+(\.\d*)?$`),
		',': pattern(`^[-+]?[1-9]\d{0,2}([. '’\x{a0}\x{202f}]\d{3})+(,\d*)?$`),
	}
)

func (o *Options) kindOf(c cell) kind {
	text := trim(c.text)
	_, isFlag := parseFlag(text)
	switch {
	case len(text) == 0:
		return empty
	case o.isMissing(text):
		return missing
	case isFlag || bytes.ContainsAny(text, "%$€£¥") && isNumber(text):
		return quantity
	case isNumber(text) || text[0] == '#' && sheetError().Match(text):
		return numeric
	case text[0]|0x20-'a' >= 26 && adornedNumber().Match(text) && !dottedName().Match(text):
		return quantity
	}
	return word
}

func (o *Options) isMissing(text []byte) bool {
	if len(text) == 0 || len(text) <= len("null") && text[0]-'0' >= 10 {
		switch strings.ToLower(string(text)) {
		case "", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", "n.a.", `\n`, ".", "..", "?":
			return true
		}
	}
	return string(text) == o.MissingCode
}

func parseFlag(text []byte) (value float64, ok bool) {
	if bytes.EqualFold(text, []byte("true")) {
		return 1, true
	}
	return 0, bytes.EqualFold(text, []byte("false"))
}

// parseNumber parses a number with the given decimal mark. It may have its
// thousands marked or a currency sign, or be a percentage.
func parseNumber(text []byte, mark byte) (value float64, ok bool) {
	if value, ok := number.Parse(text, mark); ok || len(text) == 0 || text[0]|0x20-'a' < 26 {
		return value, ok
	}
	if amount := bytes.Trim(text, "$€£¥"); len(amount) < len(text) {
		text = trim(amount)
		if value, ok := number.Parse(text, mark); ok {
			return value, true
		}
	}
	if percent, found := bytes.CutSuffix(text, []byte("%")); found {
		return number.Parse([]byte(string(trim(percent))+"e-2"), mark)
	}
	if !withThousands[mark]().Match(text) {
		return 0, false
	}
	return number.Parse(bytes.Map(func(r rune) rune {
		if r == '-' || r == rune(mark) || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, text), mark)
}

// anyNumber parses a number whose decimal mark is not known yet.
func anyNumber(text []byte) (value float64, ok bool) {
	if value, ok = parseNumber(text, '.'); ok {
		return value, true
	}
	return parseNumber(text, ',')
}

func isNumber(text []byte) bool {
	_, ok := anyNumber(text)
	return ok
}

// name returns a cell as a name: unescaped, valid UTF-8, with composed accents.
func (s separator) name(c cell) string {
	name := string(c.text)
	if !slices.ContainsFunc(c.text, func(b byte) bool { return b == '"' || b == '\'' || b >= utf8.RuneSelf }) {
		return name
	}
	if c.quoted && s == whitespace {
		name = strings.ReplaceAll(name, `\"`, `""`)
	}
	if c.quoted {
		name = strings.ReplaceAll(name, `""`, `"`)
	}
	if strings.HasPrefix(name, "'") && needsGuard(name) {
		name = name[1:]
	}
	return norm.NFC.String(strings.ToValidUTF8(name, "\uFFFD"))
}

// needsGuard reports whether a spreadsheet could take a name for a formula, or
// the reader could take its leading apostrophe for the guard against that.
func needsGuard(name string) bool {
	name = strings.TrimLeft(name, "' ")
	return name != "" && strings.ContainsRune("=+-@\t\r\n", rune(name[0]))
}
