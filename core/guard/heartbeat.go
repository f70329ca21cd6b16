package guard

var heartbeatComment = []byte(": keep-alive\n\n")

// signOfLife returns what to write to a silent stream, if anything.
func (x *exchange) signOfLife() []byte {
	if idle := x.idle.Load(); idle != nil {
		return *idle
	}
	if x.config.Heartbeat && !x.api.Stream.DataOnly {
		return heartbeatComment
	}
	return nil
}
