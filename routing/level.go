package routing

// Level is the user's delegation profile.
type Level string

// At LevelAuto routing decides; at the others the coordinator does, within the profile's rules.
const (
	LevelAuto Level = "auto"
	Level25   Level = "25"
	Level50   Level = "50"
	Level75   Level = "75"
)

// Levels lists every level.
func Levels() []Level { return []Level{LevelAuto, Level25, Level50, Level75} }

// FullAccess reports whether access "auto" lets workers write at this level.
// An explicit access setting always wins over it.
func (l Level) FullAccess() bool { return l == Level50 || l == Level75 }
