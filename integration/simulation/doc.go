// Package simulation measures routing policies on seeded years of work. It has
// no code outside its tests, which print the figures in docs/routing.md:
//
//	go test ./integration/simulation -v -years 50
package simulation
