package nmf_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

func ExampleLoad() {
	model, err := nmf.Load("testdata/model-v1")
	if err != nil {
		log.Fatal(err)
	}
	top := model.TopFeatures(0, 1)[0]
	fmt.Printf("%s in %s: %.1f\n", model.Features[top], model.Samples[1], model.Predict(top, 1))
	// Output: zinc in June: 4.0
}

func ExampleModel_WriteTo() {
	model := &nmf.Model{W: mat.NewDense(2, 1, []float64{1, 2}), H: mat.NewDense(1, 2, []float64{3, 4})}
	var stream bytes.Buffer
	if _, err := model.WriteTo(&stream); err != nil {
		log.Fatal(err)
	}
	same, err := nmf.ReadModel(&stream)
	if err != nil {
		log.Fatal(err)
	}
	whole, err := same.Reconstruct()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(whole.RawMatrix().Data)
	// Output: [3 4 6 8]
}

func ExampleModel_Mask() {
	model := &nmf.Model{W: mat.NewDense(2, 2, []float64{1, 0, 1, 3}), H: mat.NewDense(2, 2, []float64{2, 1, 0, 1})}
	mask, err := model.Mask(1)
	if err != nil {
		log.Fatal(err)
	}
	source := mat.NewDense(2, 2, []float64{2, 1, 2, 4}) // the mixture
	source.MulElem(source, mask)
	fmt.Println(source.RawMatrix().Data)
	// Output: [0 0 0 3]
}

func ExampleMatch() {
	a := &nmf.Model{W: mat.NewDense(3, 2, []float64{1, 0, 1, 0, 0, 1})}
	b := &nmf.Model{W: mat.NewDense(3, 2, []float64{0, 4, 0, 3, 7, 0})}
	pairs, err := nmf.Match(a, b)
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range pairs {
		fmt.Printf("%d and %d: %.2f\n", p.A, p.B, p.Cosine)
	}
	// Output:
	// 0 and 1: 0.99
	// 1 and 0: 1.00
}

func ExampleModel_AlignFeatures() {
	model := &nmf.Model{
		W: mat.NewDense(3, 1, []float64{1, 2, 3}), H: mat.NewDense(1, 1, []float64{1}),
		Features: []string{"iron", "zinc", "lead"},
	}
	alignment, err := model.AlignFeatures([]string{"lead", "silver", "iron"}, nmf.OmitAbsent)
	if err != nil {
		log.Fatal(err)
	}
	v, err := alignment.Apply(mat.NewDense(3, 1, []float64{30, 99, 10}))
	if err != nil {
		log.Fatal(err)
	}
	coded, err := alignment.Model.Transform(context.Background(), v, nmf.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f without %v and %v\n", coded.H.At(0, 0), alignment.Absent, alignment.Extra)
	// Output: 10.0 without [zinc] and [silver]
}
