package gateway_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/store/storetest"
)

func TestBothDatabases(t *testing.T) {
	storetest.Again(t,
		TestARecallReachesThoseWhoHaveTheFoodFirst,
		TestADayByText,
		TestARepeatedDeliveryIsHarmless,
	)
}
