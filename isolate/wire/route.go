package wire

// Route is a path that the relay serves.
type Route struct {
	Wire *Wire
	Path string // the wire's Path or CountPath
}

// RouteAt returns the route at a path of the relay.
func RouteAt(path string) (Route, bool) {
	for _, w := range All {
		for _, own := range []string{w.Path, w.CountPath} {
			if own != "" && path == w.BasePath+own {
				return Route{w, own}, true
			}
		}
	}
	return Route{}, false
}

// Free reports whether requests on r generate nothing, and so are not billed.
func (r Route) Free() bool { return r.Path == r.Wire.CountPath }
