package cli

func ignoreWriteSignals() {}
