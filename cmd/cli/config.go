package cli

import (
	"context"
	"flag"
	"slices"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/repo"
	"git-dst/flows/settings"
)

func configCommand() command {
	return command{name: "config", summary: "Show and change settings", sub: []command{configShowCommand(), configGetCommand(), configSetCommand(), configUnsetCommand()}}
}

// settings returns those of the work tree that the user is in, or outside any, the global ones.
func (a *app) settings(ctx context.Context, flags settings.Flags) (*settings.Settings, error) {
	r, err := a.open(ctx)
	if err != nil && a.dir == "." && fault.KindOf(err) == fault.BadInput {
		return settings.Load(settings.Sources{Flags: flags})
	} else if err != nil {
		return nil, err
	}
	return r.Settings(ctx, flags)
}

// settingsFile returns the user's file for this project, or for all.
func (a *app) settingsFile(ctx context.Context, project bool) (string, error) {
	if !project {
		return settings.GlobalFile(), nil
	}
	r, err := a.open(ctx)
	if err != nil {
		return "", err
	}
	err = r.Create(ctx)
	return r.SettingsFile(), err
}

func configShowCommand() command {
	return command{
		name: "show", usage: "[--effective]", summary: "Show settings, and where each value comes from",
		agents: mayRun("effective"),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			effective := fs.Bool("effective", false, "include the defaults")
			return func(ctx context.Context, args []string) error {
				if err := atMost(0, args, fs); err != nil {
					return err
				}
				s, err := a.settings(ctx, nil)
				if err != nil {
					return err
				}
				entries := slices.DeleteFunc(s.Entries(), func(e settings.Entry) bool { return !*effective && e.Origin == "default" })
				return a.report(ctx, entries, func() {
					if len(entries) == 0 {
						a.out.Printf("Everything has its default. Run 'git dst config show --effective' to see them.\n")
					}
					for _, e := range entries {
						a.out.Printf("%-40s # %s\n", e.Key+" = "+e.Literal(), e.Origin)
					}
				})
			}
		},
	}
}

func configSetCommand() command {
	return command{
		name: "set", usage: "[--project] KEY VALUE...", summary: "Save a setting, for all projects or this one",
		help: "Several values make a list, and [] an empty one, so quote a command.\ndocs/settings.md lists the keys.",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			flags := allSettingFlags(fs)
			chosenFile := a.settingsFileFlags(fs)
			return func(ctx context.Context, args []string) error {
				if len(args) == 1 || len(args)+len(flags) == 0 {
					return fault.BadInput.Errorf("a key and a value are needed").Next(helpOn(fs.Name()))
				}
				assignments := flags.Assignments()
				if len(args) > 0 {
					assignments = append(assignments, settings.Assignment{Key: args[0], Words: args[1:]})
				}
				file, err := chosenFile(ctx)
				if err != nil {
					return err
				}
				var here *repo.Repo
				if slices.ContainsFunc(assignments, settings.Assignment.NamesPaths) {
					here, _ = a.open(ctx) // the global file can be set anywhere
				}
				if err := repo.SaveSettings(ctx, here, file, assignments, a.notify); err != nil {
					return err
				}
				return a.report(ctx, map[string]string{"file": file}, func() {
					for _, saved := range assignments {
						a.out.Printf("%s = %s\n", saved.Key, saved.Literal())
					}
					a.out.Printf("Saved in %s.\n", file)
				})
			}
		},
	}
}

func configGetCommand() command {
	return command{
		name: "get", usage: "KEY", summary: "Print the value of a setting",
		agents: mayRun(),
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return fault.BadInput.Errorf("one key is needed").Next(next.ConfigShow.On().With(next.Effective).Saying("to list them"))
				}
				s, err := a.settings(ctx, nil)
				if err != nil {
					return err
				}
				e, err := s.Get(args[0])
				if err != nil {
					return err
				}
				text, isText := e.Value.(string)
				if !isText {
					text = e.Literal()
				}
				return a.report(ctx, e, func() { a.out.Printf("%s\n", text) })
			}
		},
	}
}

func configUnsetCommand() command {
	return command{
		name: "unset", usage: "[--project] KEY", summary: "Remove a saved setting, or a table such as providers.NAME",
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			chosenFile := a.settingsFileFlags(fs)
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return fault.BadInput.Errorf("one key is needed").Next(next.ConfigShow.On().Saying("to see what is set"))
				}
				file, err := chosenFile(ctx)
				if err != nil {
					return err
				}
				if err := settings.Unset(file, args[0]); err != nil {
					return err
				}
				return a.report(ctx, map[string]string{"file": file}, func() { a.out.Printf("Removed %s from %s.\n", args[0], file) })
			}
		},
	}
}

// settingsFileFlags declares --project and --global, and returns what finds the file that they choose.
func (a *app) settingsFileFlags(fs *flag.FlagSet) func(context.Context) (string, error) {
	var project, global bool // --global=false is --project, and the reverse
	switchFlag(fs, "project", "for this project only, in your private state", func(on bool) { project, global = on, global || !on })
	switchFlag(fs, "global", "for all projects, which is the default", func(on bool) { global, project = on, project || !on })
	return func(ctx context.Context) (string, error) {
		switch {
		case project && global:
			return "", fault.BadInput.Errorf("--project and --global name different files").Next(next.Do("give one of them"))
		case a.dir != "." && !project:
			return "", fault.BadInput.Errorf("--path names a project, and this would change all of them").Next(next.Do("add --project"), next.Do("leave out --path"))
		}
		return a.settingsFile(ctx, project)
	}
}

// dirOperand takes an optional argument as --path.
func (a *app) dirOperand(args []string, fs *flag.FlagSet) error {
	if len(args) > 0 {
		a.dir = args[0]
	}
	return atMost(1, args, fs)
}
