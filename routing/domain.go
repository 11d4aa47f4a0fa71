package routing

import (
	"path"
	"strings"
)

// domain is the language of more than half of the source files. Prose and data
// accompany any language, so they decide only where there is no source.
func domain(files []string) string {
	counts := make(map[string]int)
	sources, prose := 0, 0
	for _, file := range files {
		switch lang := language(file); lang {
		case "":
		case "documentation":
			prose++
		default:
			counts[lang]++
			sources++
		}
	}
	for lang, n := range counts {
		if 2*n > sources {
			return lang
		}
	}
	switch {
	case sources > 0, len(files) == 0:
		return Unknown
	case 2*prose > len(files):
		return "documentation"
	}
	return "other"
}

func language(file string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".py", ".pyi":
		return "python"
	case ".js", ".jsx", ".mjs", ".cjs":
		return "javascript"
	case ".ts", ".tsx", ".mts", ".cts":
		return "typescript"
	case ".java":
		return "java"
	case ".kt", ".kts":
		return "kotlin"
	case ".go":
		return "go"
	case ".rs":
		return "rust"
	case ".sh", ".bash", ".zsh":
		return "shell"
	case ".md", ".mdx", ".rst", ".txt", ".adoc":
		return "documentation"
	case ".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".rb", ".php", ".swift", ".scala", ".dart", ".lua", ".ex", ".hs", ".zig":
		return "other"
	}
	return ""
}
