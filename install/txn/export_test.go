package txn

// BeforeWrite sets what the journal calls before each of its writes.
func (j *Journal) BeforeWrite(call func() error) { j.beforeWrite = call }
