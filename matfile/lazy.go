package matfile

import "github.com/nmf/nmf/matfile/npy"

const (
	// lazyEntries is the size up to which an array is quicker read whole.
	lazyEntries = 1 << 22

	// scatteredBytes is the length of a stored line from which reads across the
	// lines leave most pages of the file alone.
	scatteredBytes = 32 << 10
)

// staysOnDisk reports whether the array is to become an oracle.
func (d *decoder) staysOnDisk(a *npy.Array) bool {
	entries := 1
	for _, n := range a.Shape {
		entries *= n
	}
	return d.Lazy && d.MissingCode == "" && (len(a.Shape) == 2 || len(a.Shape) == 3) && entries > lazyEntries
}

// oracle takes an array that lies in content. Reading one entry makes the
// system read far ahead, so that a column would bring in the whole file. That
// is turned off, and whole lines are asked for instead.
func (d *decoder) oracle(a *npy.Array, content []byte) error {
	if len(a.Shape) == 3 {
		d.ImageHeight, d.ImageWidth = a.Shape[1], a.Shape[2]
	}
	scattered := false
	o, err := a.Oracle(func(line []byte) {
		if scattered {
			willRead(content, cap(content)-cap(line), len(line))
		}
	})
	if err != nil {
		return err
	}
	lines := o.Cols
	if o.Row != nil {
		lines = o.Rows
	}
	if scattered = len(a.Data)/lines >= scatteredBytes; scattered {
		noReadAhead(content)
	}
	d.Format, d.Matrix = "npy", o
	return nil
}
