//go:build !unix

package land

func canWrite(string) error { return nil }
