//! Classifies logged shell commands: what job they run, and which files they read or write.

use crate::shell::{SimpleCommand, may_mask_exit_code, parse_script};
use crate::word_set::WordSet;

/// Programs that print the files that they are given.
static FILE_READERS: WordSet = WordSet::new("cat head tail nl sed less more bat get-content");
/// Other programs that only print or filter existing text, so an error message in their output is a quotation.
static INSPECTORS: WordSet = WordSet::new(
    "grep egrep fgrep rg ag ack find fd ls tree wc awk cut sort uniq tr diff cmp jq yq stat file \
    du df which type pwd echo printf strings xxd od column tac zcat zgrep man history ps env printenv date whoami test [ \
    [[ journalctl dmesg select-string select-object get-childitem",
);
/// Programs that prepare or accompany a job.
static AUXILIARIES: WordSet =
    WordSet::new("cd pushd popd export unset set source . true false : exit sleep tee for done fi esac read");
/// Subcommands that print stored text, as in `git log` and `docker logs`.
static INSPECTING_SUBCOMMANDS: WordSet = WordSet::new("log logs show diff grep blame status view ls-files");
static PROGRAMS_WITH_INSPECTING_SUBCOMMANDS: WordSet = WordSet::new("git hg jj gh docker podman kubectl");

/// Whether every program in `script` only prints existing text, as `grep`, `cat` and `git log` do.
pub fn is_inspection(script: &str) -> bool {
    !parse_script(script).iter().any(runs_job)
}

/// Whether a job in `script` is piped into or followed by another command, whose exit code replaces the job's.
pub fn masks_exit_code(script: &str) -> bool {
    if !may_mask_exit_code(script) {
        return false;
    }
    let commands = parse_script(script);
    let Some((_, earlier_commands)) = commands.split_last() else { return false };
    let has_unconditional_successor = script.contains([';', '\n']) || script.contains("||");
    earlier_commands.iter().any(|command| runs_job(command) && (command.is_piped || has_unconditional_successor))
}

/// Appends the paths that `script` evidently prints to `read_files`, and those that it writes to `changed_files`.
pub fn collect_file_accesses(script: &str, read_files: &mut Vec<String>, changed_files: &mut Vec<String>) {
    for command in parse_script(script) {
        let is_sed = command.program == "sed";
        let edits_in_place = is_sed && command.arguments.iter().any(|word| word.starts_with("-i"));
        // The first operand of sed is its script.
        let paths = list_operands(&command).skip(usize::from(is_sed)).filter(|word| is_literal_path(word));
        if edits_in_place {
            changed_files.extend(paths.map(String::from));
        } else if FILE_READERS.contains(command.program) {
            read_files.extend(paths.map(String::from));
        }
        if ["cat", "echo", "printf"].contains(&command.program) {
            changed_files.extend(command.output_path.filter(|path| is_literal_path(path)).map(String::from));
        }
    }
}

pub fn runs_job(command: &SimpleCommand) -> bool {
    let has_inspecting_subcommand = PROGRAMS_WITH_INSPECTING_SUBCOMMANDS.contains(command.program)
        && list_operands(command).take(2).any(|operand| INSPECTING_SUBCOMMANDS.contains(operand));
    command.is_local_program
        || !(command.program.is_empty()
            || FILE_READERS.contains(command.program)
            || has_inspecting_subcommand
            || INSPECTORS.contains(command.program)
            || AUXILIARIES.contains(command.program))
}

fn list_operands<'a>(command: &SimpleCommand<'a>) -> impl Iterator<Item = &'a str> {
    command.arguments.iter().copied().filter(|word| !word.is_empty() && !word.starts_with('-'))
}

/// Excludes counts, globs, variables, sed scripts and devices.
fn is_literal_path(word: &str) -> bool {
    let is_path_character = |c: char| c.is_alphanumeric() || "/._-@+".contains(c);
    word.chars().all(is_path_character)
        && word.contains(char::is_alphabetic)
        && !word.ends_with('/')
        && !["/dev/", "s/"].iter().any(|prefix| word.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_accesses_are_collected() {
        let mut read_files = Vec::new();
        let mut changed_files = Vec::new();
        let script = "sed -n 1,5p a.rs; head -n 3 b/c.md *.js; sed -i 's/x/y/' d.py; cat > e.txt <<EOF\ncat f\nEOF";
        collect_file_accesses(script, &mut read_files, &mut changed_files);
        assert_eq!(read_files, ["a.rs", "b/c.md"]);
        assert_eq!(changed_files, ["d.py", "e.txt"]);
    }
}
