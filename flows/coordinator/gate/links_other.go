//go:build !unix

package gate

func hardLinked(string) bool { return false }
