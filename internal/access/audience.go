package access

// Adults are the members who may read and erase a household's facts.
func Adults() []Member { return []Member{Owner, Adult} }

// Grantors are those who may give and withdraw consent.
func Grantors() []Member { return append(Adults(), Guardian) }

// Keepers are those who may change the pantry.
func Keepers() []Member { return append(Grantors(), Worker) }
