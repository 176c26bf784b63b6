package main

// Windows has no signals to die of.
func dyingMain() { main() }
