package recipe

import "math"

// BoilingC is the temperature at which water boils in a kitchen altitudeM above
// sea level, under a lid that holds gaugeKPa. It is good to half a degree from
// 85 to 125 °C.
func BoilingC(altitudeM, gaugeKPa float64) float64 {
	const (
		seaLevelKPa  = 101.325
		scaleHeightM = 8250
		// The heat of vaporisation over the gas constant, for Clausius and Clapeyron.
		steepnessK = 4890
	)
	kPa := seaLevelKPa*math.Exp(-altitudeM/scaleHeightM) + max(gaugeKPa, 0)
	return 1/(1/373.15-math.Log(kPa/seaLevelKPa)/steepnessK) - 273.15
}
