package nmf

// SetBandEntries lets small matrices have many bands, until restore is called.
func SetBandEntries(entries float64) (restore func()) {
	usual := bandEntries
	bandEntries = entries
	return func() { bandEntries = usual }
}
