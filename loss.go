package nmf

import (
	"strconv"
	"strings"
)

// A Loss measures how far WH is from V. It is a β-divergence, the sum over the
// entries v of V and m of WH of
//
//	(v^β + (β-1) m^β - β v m^(β-1)) / (β(β-1))
//
// or of its limit. The zero value is [Frobenius].
type Loss struct {
	beta  float64
	other bool // than Frobenius
}

var (
	// Frobenius is the sum of (v-m)²/2, for data with additive noise. β is 2.
	Frobenius = Beta(2)

	// KL is the sum of v ln(v/m) - v + m, for counts. β is 1.
	KL = Beta(1)

	// ItakuraSaito is the sum of v/m - ln(v/m) - 1, for power spectra. β is 0.
	ItakuraSaito = Beta(0)
)

// Beta returns the β-divergence. For β <= 0 it is undefined where V is zero.
func Beta(beta float64) Loss {
	if beta == 2 {
		return Loss{}
	}
	return Loss{beta, true}
}

// Beta returns the β of l.
func (l Loss) Beta() float64 {
	if !l.other {
		return 2
	}
	return l.beta
}

var lossNames = map[string]Loss{"frobenius": Frobenius, "kl": KL, "is": ItakuraSaito}

// String returns "frobenius", "kl", "is" or the value of β.
func (l Loss) String() string {
	for name, named := range lossNames {
		if l == named {
			return name
		}
	}
	return strconv.FormatFloat(l.beta, 'g', -1, 64)
}

// MarshalText returns the text of [Loss.String].
func (l Loss) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads the text of [Loss.String].
func (l *Loss) UnmarshalText(text []byte) error {
	if named, ok := lossNames[strings.ToLower(string(text))]; ok {
		*l = named
		return nil
	}
	beta, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return errorf(ErrOption, "loss is %q, want frobenius, kl, is or a number", text)
	}
	*l = Beta(beta)
	return nil
}
