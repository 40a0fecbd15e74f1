package rescue_test

import (
	"testing"

	"github.com/cookwala/cookwala/internal/store/storetest"
)

func TestBothDatabases(t *testing.T) {
	storetest.Again(t,
		TestAllocatingClaimsEachShareAndLosesNothing,
		TestRetentionCoversPostingsAndSheets,
		TestARecallBlocksListsAndAlerts,
		TestARepeatedCallGetsTheFirstAnswer,
		TestFoodIsFollowedFromLegToLeg,
		TestClaimsLapseAndOffersExpireWhileNothingRuns,
	)
}
