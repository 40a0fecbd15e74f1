package conformance

import "github.com/cookwala/cookwala/internal/market/signal"

func checkDemand(c *checker, s *signal.DemandSignal) {
	c.checkSignal(s.Period, &s.QuantityKg)
	if published, err := s.PublishedAt.Value(); err == nil {
		if days, ok := s.Period.Delay(published); ok && days != s.DelayDays {
			c.warnf(at("delayDays"), "the dates give a delay of %d days", days).advise("count from the Monday after the week")
		}
	}
}

func checkSupply(c *checker, s *signal.SupplySignal) {
	c.checkSignal(s.Period, s.QuantityKg)
	if h := s.Harvest; h != nil && h.To < h.From {
		c.errorf(at("harvestWindow", "to"), "the window ends before it starts")
	}
}

func (c *checker) checkSignal(period signal.Period, kg *signal.Range) {
	if _, ok := period.WeekStart.Start(); ok && period.WeekStart != period.WeekStart.Monday() {
		c.errorf(at("period", "weekStart"), "a week starts on a Monday").advise("this one starts on " + string(period.WeekStart.Monday()))
	}
	if kg != nil && kg.Low > kg.High {
		c.errorf(at("quantityKg", "high"), "high is below low")
	}
	breaches, _ := signal.Standard().Check(c.doc) // the schema has reported any wrong type
	for _, b := range breaches {
		c.errorf(b.Path, "%s: %s", b.Reason, b.Message)
	}
}
