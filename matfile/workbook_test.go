package matfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/nmf/nmf/matfile"
)

type cells [][]any

// workbook has the rows from cell B2 of Sheet1 on, and is then changed.
func workbook(t *testing.T, rows cells, change func(*excelize.File) error) string {
	book := excelize.NewFile()
	defer book.Close()
	err := fillSheet(book, "Sheet1", rows)
	if change != nil {
		err = errors.Join(err, change(book))
	}
	file, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func fillSheet(book *excelize.File, sheet string, rows cells) error {
	_, err := book.NewSheet(sheet)
	for i, row := range rows {
		err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("B", i+2), &row))
	}
	return err
}

// withoutResultTypes leaves the formulas of Sheet1 as openpyxl writes them.
func withoutResultTypes(book *excelize.File) error {
	const part = "xl/worksheets/sheet1.xml"
	_, err := book.WriteToBuffer() // turns the sheet into XML
	text, _ := book.Pkg.Load(part)
	book.Sheet.Delete(part)
	book.Pkg.Store(part, bytes.ReplaceAll(text.([]byte), []byte(` t="str"`), nil))
	return err
}

func TestWorkbooks(t *testing.T) {
	const ab = "a|b / x|y / 1.234 5; 3 4"
	table := cells{{"site", "x", "y"}, {"a", 1.234, 5}, {"b", 3, 4}}
	second := func(rows cells) func(*excelize.File) error {
		return func(book *excelize.File) error { return fillSheet(book, "More", rows) }
	}
	twoTables := workbook(t, table, second(cells{{7, 8}, {2, 1}}))
	day := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	checkAll(t, "BOOK.XLSX", []readCase{
		{name: "named", content: workbook(t, table, nil), want: ab},
		{name: "numbers as text", content: workbook(t, cells{{"1,5", " 2"}, {3, true}}, nil), want: " /  / 1.5 2; 3 1"},
		{name: "gaps", content: workbook(t, cells{{"x", "y", "z"}, {1, nil, 2}, {}, {3, 4}}, nil), want: " / x|y|z / 1 NaN 2; 3 4 NaN"},
		{name: "dates", content: workbook(t, cells{{nil, day}, {day, 5}, {day.Add(time.Hour), 2}}, nil),
			want: "2024-03-01|2024-03-01 01:00:00 / 2024-03-01 / 5; 2"},
		{name: "rounded for show", want: ab, content: workbook(t, table, func(book *excelize.File) error {
			percent, err := book.NewStyle(&excelize.Style{NumFmt: 9})
			return errors.Join(err, book.SetCellStyle("Sheet1", "C3", "D4", percent))
		})},
		{name: "merged title and footnote", want: ab, content: workbook(t, table, func(book *excelize.File) error {
			return errors.Join(book.SetCellStr("Sheet1", "B1", "Metals"), book.MergeCell("Sheet1", "B1", "D1"),
				book.SetCellStr("Sheet1", "B5", "Source: survey"), book.MergeCell("Sheet1", "B5", "D5"))
		})},
		{name: "merged groups", want: ab, content: workbook(t, cells{{"land", "site", "x", "y"}, {"Peru", "a", 1.234, 5}, {nil, "b", 3, 4}},
			func(book *excelize.File) error { return book.MergeCell("Sheet1", "B3", "B4") })},
		{name: "sheet of remarks", content: workbook(t, cells{{"Read me"}}, second(table)), want: ab, note: `sheet "More" read`},
		{name: "two tables", content: twoTables, err: matfile.ErrAmbiguous, want: "--sheet"},
		{name: "sheet by name", content: twoTables, opts: matfile.Options{Sheet: "more"}, want: " /  / 7 8; 2 1"},
		{name: "sheet by number", content: twoTables, opts: matfile.Options{Sheet: "1"}, want: ab},
		{name: "no such sheet", content: twoTables, opts: matfile.Options{Sheet: "3"}, err: matfile.ErrFormat, want: `only ["Sheet1" "More"]`},
		{name: "error value", content: workbook(t, append(table, []any{"c", "#DIV/0!", 1}), nil), err: matfile.ErrFormat, want: `row 5, column 3 ("x")`},
		{name: "formula never calculated", err: matfile.ErrFormat, want: "cell E3 holds a formula",
			content: workbook(t, table, func(book *excelize.File) error {
				return errors.Join(book.SetCellFormula("Sheet1", "E3", "C3+D3"), withoutResultTypes(book))
			})},
	})
}
