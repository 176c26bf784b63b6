package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/candor/candor/cmd/internal/cli"
)

// writeManual writes a man page for each command, and completions under the name by which each shell finds them.
func writeManual(dir string) error {
	man, completions := filepath.Join(dir, "man", "man1"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Commands()
	root.InitDefaultCompletionCmd()
	root.DisableAutoGenTag = true
	asMarkdown(root)
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Source: "Candor", Manual: "Candor Manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "candor.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_candor")),
		root.GenFishCompletionFile(filepath.Join(completions, "candor.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "candor.ps1")),
	)
}

var (
	markup = regexp.MustCompile(`[\\*_<>\[\]]`)
	// A laidOut paragraph has an indented line, so its line breaks matter.
	laidOut = regexp.MustCompile(`(?m)(^.+\n)*^[ \t].*(\n.+)*`)
)

// asMarkdown escapes the help of a command and of those below it. It is plain text, and cobra reads it as Markdown.
func asMarkdown(cmd *cobra.Command) {
	escape := func(text string) string { return markup.ReplaceAllString(text, `\$0`) }
	long, from := "", 0
	for _, at := range laidOut.FindAllStringIndex(cmd.Long, -1) {
		long, from = long+escape(cmd.Long[from:at[0]])+"```\n"+cmd.Long[at[0]:at[1]]+"\n```", at[1]
	}
	cmd.Long = long + escape(cmd.Long[from:])
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Usage = escape(f.Usage) })
	for _, sub := range cmd.Commands() {
		asMarkdown(sub)
	}
}
