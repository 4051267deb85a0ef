// Package xlsx reads a sheet of an Excel workbook as a table.
package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matfile/internal/table"
)

// Read reads the sheet with the given name or number from 1. If sheet is empty
// it reads the only visible sheet that holds a table of numbers.
func Read(content []byte, sheet string, opts table.Options) (t *table.Table, err error) {
	defer fault.Recover(&err)
	const inMemory = math.MaxInt32 // larger parts go through temporary files
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{RawCellValue: true, UnzipXMLSizeLimit: inMemory})
	if err != nil {
		return nil, fault.Invalid("workbook: %w", err)
	}
	defer file.Close()
	book := newWorkbook(file)
	names := file.GetSheetList()
	if sheet == "" {
		return book.readOnlyTable(names, opts)
	}
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, sheet) })
	if n, err := strconv.Atoi(sheet); i < 0 && err == nil && n <= len(names) {
		i = n - 1
	}
	if i < 0 {
		return nil, fault.Invalid("it has no sheet %q, only %q", sheet, names)
	}
	return book.read(names[i], opts)
}

type workbook struct {
	*excelize.File
	dateStyles map[int]bool
	from1904   bool
}

// A number format shows a date or time if it has one of these letters outside
// its literal and bracketed parts.
const dateLetters = "ymdhsYMDHS"

var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

func newWorkbook(file *excelize.File) *workbook {
	book := &workbook{File: file, dateStyles: map[int]bool{}}
	for id := 0; ; id++ {
		style, err := file.GetStyle(id)
		if err != nil {
			break
		}
		n := style.NumFmt // the built-in formats of ECMA-376, part 1, 18.8.30
		isDate := 14 <= n && n <= 22 || 27 <= n && n <= 36 || 45 <= n && n <= 47 || 50 <= n && n <= 58
		if style.CustomNumFmt != nil {
			isDate = strings.ContainsAny(formatLiterals.ReplaceAllString(*style.CustomNumFmt, ""), dateLetters)
		}
		if isDate {
			book.dateStyles[id] = true
		}
	}
	if props, err := file.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		book.from1904 = *props.Date1904
	}
	return book
}

func (b *workbook) readOnlyTable(sheets []string, opts table.Options) (*table.Table, error) {
	var found []string
	var t *table.Table
	err := fault.Invalid("it has no visible sheet: choose one of %q with --sheet", sheets)
	for _, sheet := range sheets {
		if visible, _ := b.GetSheetVisible(sheet); !visible {
			continue
		}
		candidate, failure := b.read(sheet, opts)
		if !errors.Is(failure, table.ErrNoNumbers) && (failure != nil || len(candidate.Values) > 1) {
			found = append(found, sheet)
		} else if len(found) > 0 || t != nil {
			continue
		}
		t, err = candidate, failure
	}
	if len(found) > 1 {
		return nil, fault.Ambiguous("the sheets %q all hold numbers: choose one with --sheet", found)
	}
	return t, err
}

func (b *workbook) read(sheet string, opts table.Options) (*table.Table, error) {
	opts.Separator, opts.Spreadsheet = '\t', true
	var t *table.Table
	rows, err := b.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, fault.Invalid("sheet %q: %w", sheet, err)
	}
	text, err := b.text(sheet, rows)
	if err == nil {
		t, err = table.Read(text, opts)
	}
	if errors.Is(err, fault.ErrAmbiguous) && opts.Decimal == 0 && b.hasFraction(sheet, rows) {
		opts.Decimal = '.'
		t, err = table.Read(text, opts)
	}
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", sheet, err)
	}
	if b.SheetCount > 1 {
		t.Notes = slices.Insert(t.Notes, 0, fmt.Sprintf("sheet %q read, one of %d", sheet, b.SheetCount))
	}
	return t, nil
}

// text returns a sheet as tab-separated lines. Numbers keep their full
// precision, whatever the sheet shows, and dates become text.
func (b *workbook) text(sheet string, rows [][]string) ([]byte, error) {
	width, filled := 0, 0
	for _, row := range rows {
		width, filled = max(width, len(row)), filled+min(len(row), 1)
	}
	if err := memory.Check(10*float64(width)*float64(filled), "a sheet of %d x %d cells", filled, width); err != nil {
		return nil, err
	}
	var text []byte
	for i, row := range rows {
		for j, value := range row {
			if value == "" && b.lacksResult(sheet, i, j) {
				return nil, fault.Invalid("cell %s holds a formula with no saved result: open the file in a spreadsheet and save it again", cellName(i, j))
			}
			if j > 0 {
				text = append(text, '\t')
			}
			if strings.ContainsAny(value, "\"\t\r\n") {
				text = table.AppendQuoted(text, value)
			} else {
				text = append(text, b.dateOr(value, sheet, i, j)...)
			}
		}
		if len(row) > 0 {
			text = append(text, strings.Repeat("\t", width-len(row))...)
		}
		text = append(text, '\n')
	}
	return text, nil
}

// lacksResult reports whether an empty cell is a formula that was never
// calculated, as scripts write them. One that gave empty text has a type.
func (b *workbook) lacksResult(sheet string, i, j int) bool {
	if formula, _ := b.GetCellFormula(sheet, cellName(i, j)); formula == "" {
		return false
	}
	kind, _ := b.GetCellType(sheet, cellName(i, j))
	return kind != excelize.CellTypeFormula
}

// hasFraction reports whether the first cell that reads like 1.234 is a true
// number, whose point is decimal, rather than text.
func (b *workbook) hasFraction(sheet string, rows [][]string) bool {
	for i, row := range rows {
		for j, value := range row {
			if _, err := strconv.ParseFloat(value, 64); err == nil && strings.Contains(value, ".") {
				kind, _ := b.GetCellType(sheet, cellName(i, j))
				return kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber
			}
		}
	}
	return false
}

func cellName(i, j int) string {
	name, _ := excelize.CoordinatesToCellName(j+1, i+1)
	return name
}

// dateOr returns the date that a cell shows, or else its value.
func (b *workbook) dateOr(value, sheet string, i, j int) string {
	if len(b.dateStyles) == 0 {
		return value
	}
	days, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value
	}
	style, _ := b.GetCellStyle(sheet, cellName(i, j))
	date, err := excelize.ExcelDateToTime(days, b.from1904)
	switch {
	case err != nil || !b.dateStyles[style]:
		return value
	case days < 1:
		return date.Format(time.TimeOnly)
	}
	return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
}
