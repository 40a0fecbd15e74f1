package cook

import (
	"math"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// stages breaks a step into the tasks that a device is given.
func (s *step) stages(inVessel func(lot string) bool) []*stage {
	whole := &stage{step: s, judged: true, load: s.move.Load}
	whole.task = device.Task{Output: s.move.Output, TapWaterG: s.Method.TapWaterG, Piece: s.piece()}
	whole.load.LiquidG += s.Method.TapWaterG
	whole.added.LiquidG = s.Method.TapWaterG
	for _, draw := range s.move.Draws {
		whole.task.Inputs = append(whole.task.Inputs, device.Portion{Lot: draw.Lot, Share: draw.Share})
		if !inVessel(draw.Lot) {
			whole.added = whole.added.Plus(draw.Load)
		}
	}
	switch {
	case s.Op == recipe.OpDrain && len(s.move.Draws) > 0:
		return s.draining(whole)
	case s.Op == recipe.OpDeepFry:
		return s.frying(whole)
	default:
		return []*stage{whole}
	}
}

func (s *step) draining(whole *stage) []*stage {
	var stages []*stage
	inputs, take := whole.task.Inputs, device.PartLiquid
	if !s.node.KeepsLiquid() {
		take = device.PartSolids
		if len(inputs) > 1 || inputs[0].Share < 1 { // only one whole lot can be strained
			whole.task.Output, whole.judged = s.move.Output+"#wet", false
			stages, inputs = append(stages, whole), []device.Portion{{Lot: whole.task.Output, Share: 1}}
		}
	}
	for i := range inputs {
		stages = append(stages, &stage{
			step: s, load: s.move.Load, judged: i == len(inputs)-1,
			task: device.Task{Inputs: inputs[i : i+1], Take: take, Output: s.move.Output},
		})
	}
	return stages
}

// mostBatches keeps a tiny batchMaxG from making a run endless.
const mostBatches = 200

// frying brings the oil up to heat, then fries each batch and lifts it out.
func (s *step) frying(whole *stage) []*stage {
	fryer := []device.Portion{{Lot: s.move.OilLot(), Share: 1}}
	oil := &stage{step: s, added: recipe.Load{FatG: whole.added.FatG}, task: device.Task{Output: fryer[0].Lot}}
	var (
		food     []recipe.Draw
		foodLoad recipe.Load
	)
	for _, draw := range s.move.Draws {
		if draw.Load.FatG > draw.Load.Grams()/2 {
			oil.task.Inputs = append(oil.task.Inputs, device.Portion{Lot: draw.Lot, Share: draw.Share})
			oil.load = oil.load.Plus(draw.Load)
		} else {
			food, foodLoad = append(food, draw), foodLoad.Plus(draw.Load)
		}
	}
	if oil.task.Inputs == nil || food == nil {
		return []*stage{whole}
	}

	batches := 1.0
	if maxG, _, _ := s.node.Params.Number("batchMaxG"); maxG > 0 {
		batches = min(max(math.Ceil(foodLoad.Grams()/maxG), 1), mostBatches)
	}
	stages := []*stage{oil}
	for done := 0.0; done < batches; done++ {
		batch := &stage{step: s, judged: true, added: foodLoad.Times(1 / batches)}
		batch.load = oil.load.Plus(batch.added)
		batch.task = device.Task{Inputs: []device.Portion{fryer[0]}, Output: fryer[0].Lot}
		for _, draw := range food {
			share := draw.Share / (batches - done*draw.Share) // of what earlier batches left
			batch.task.Inputs = append(batch.task.Inputs, device.Portion{Lot: draw.Lot, Share: min(share, 1)})
		}
		lift := &stage{step: s, load: oil.load, task: device.Task{Inputs: fryer, Take: device.PartSolids, Output: s.move.Output}}
		stages = append(stages, batch, lift)
	}
	return stages
}

func (s *step) piece() device.Piece {
	params := s.node.Params
	piece := device.Piece{Shape: params.Text("shape")}
	piece.SizeMm, _, _ = params.Number("thicknessMm")
	var size recipe.Quantity
	if json.Unmarshal(params["size"], &size) == nil {
		piece.SizeMm = size.Millimetres()
	}
	piece.Grams, _, _ = params.Number("massG")
	piece.Count, _, _ = params.Number("count")
	return piece
}

func (s *step) lid() device.Lid {
	op, _ := recipe.LookupOperation(s.Op)
	switch asked := device.Lid(s.node.Params.Text("lid")); {
	case s.Method.Medium == recipe.MediumPressure:
		return device.LidSealed
	case asked == device.LidOn || asked == device.LidAjar || asked == device.LidOff:
		return asked
	case s.node.Params.Bool("cover") || op != nil && op.Envelope != nil && op.Envelope.Lid == string(device.LidOn):
		return device.LidOn
	default:
		return device.LidOff
	}
}
