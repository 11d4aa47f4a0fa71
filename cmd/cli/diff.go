package cli

import (
	"context"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"

	"git-dst/cmd/terminal"
	"git-dst/flows/repo"
	"git-dst/flows/review"
	"git-dst/flows/task"
	"git-dst/flows/task/store"
)

func diffCommand() command {
	return command{
		name: "diff", usage: "[ID] [OPTION]... [-- PATH...]", summary: "Show what a result changes", verbatim: true,
		agents: mayRunWithAnyFlag(),
		help: `
It takes the options of 'git diff'. Control characters in a worker's text are
spelled out; to pipe exact bytes to another program, give --binary or -z.
--ignored adds the new files that Git ignores, which are kept beside the result.`,
		setup: func(a *app, fs *flag.FlagSet) runner {
			a.commonFlags(fs)
			return func(ctx context.Context, args []string) error {
				ids, options, paths := splitDiffArguments(args)
				r, sel, err := a.toRead(ctx, ids)
				if err != nil {
					return err
				}
				diff, err := review.Diff(ctx, r, sel, append(slices.Clip(options), "--no-color"), paths)
				if errors.Is(err, review.ErrDiffers) {
					err = exitStatus(1)
				} else if err != nil {
					return err
				}
				if a.json {
					return errors.Join(a.printJSON(map[string]string{"diff": string(diff)}), err)
				}
				if len(diff) == 0 && err == nil && a.err.IsTerminal() {
					a.notify("No changes")
				}
				defer a.page(ctx)()
				switch exact := slices.Contains(options, "--binary") || slices.Contains(options, "-z"); {
				case exact && !a.out.IsTerminal():
					a.out.Raw(diff)
				case terminal.Text(string(diff)) != string(diff):
					a.out.Printf("%s", diff)
				default:
					a.out.Raw(a.coloured(ctx, r, sel, options, paths, diff))
				}
				return err
			}
		},
	}
}

// coloured returns plain, which is inert, as Git colours it if colour is wanted.
// Asking twice is what tells Git's escapes from a worker's.
func (a *app) coloured(ctx context.Context, r *repo.Repo, sel task.Selection, options, paths []string, plain []byte) []byte {
	if a.out.IsTerminal() && repo.WantsColour(ctx, a.dir) {
		options = append([]string{"--color"}, options...)
	}
	if slices.ContainsFunc(options, func(option string) bool { return strings.Contains(option, "color") }) {
		if diff, _ := review.Diff(ctx, r, sel, options, paths); diff != nil {
			return diff
		}
	}
	return plain
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// splitDiffArguments takes a word before "--" for a path only if there is such a file, as Git does.
func splitDiffArguments(args []string) (ids, options, paths []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return ids, options, append(paths, args[i+1:]...)
		case slices.Contains([]string{"-S", "-G", "-I", "-O", "--diff-filter", "--output"}, arg) && i+1 < len(args):
			options = append(options, arg, args[i+1])
			i++
		case strings.HasPrefix(arg, "-"):
			options = append(options, arg)
		case store.LooksLikeID(arg), !exists(arg) && !strings.ContainsAny(arg, "*?:"):
			ids = append(ids, arg)
		default:
			paths = append(paths, arg)
		}
	}
	return ids, options, paths
}
