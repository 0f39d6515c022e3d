//! dsh's persistent shells ignore the variables that plugins register, so the prompt says how to set them.

/// Ends the log's prompt section. The paths are not in the section, so that it is the same in every request.
pub const PERSISTENT_SHELL_NOTE: &str =
    "This shell does not predefine the two variables. The runtime context gives the commands that set them.";

/// Returns the runtime context that sets `variables` in the shell tool `shell`. Empty if there are none.
pub fn format_variable_setup(shell: &str, variables: &[(String, String)]) -> String {
    if variables.is_empty() {
        return String::new();
    }
    let mut text = String::from("To search the session log, run these first, and again after a shell reset:");
    for (name, value) in variables {
        text += &if shell == "pwsh" {
            // PowerShell treats typographic single quotes as quotes too.
            let quoted = ['\'', '‘', '’', '‚', '‛']
                .iter()
                .fold(value.clone(), |quoted, quote| quoted.replace(*quote, &format!("{quote}{quote}")));
            format!("\n$env:{name} = '{quoted}'")
        } else {
            format!("\nexport {name}='{}'", value.replace('\'', r"'\''"))
        };
    }
    text
}

#[test]
fn a_value_is_quoted_for_its_shell() {
    let variables = [("LOG".into(), "/it's $HOME".into())];
    assert!(format_variable_setup("bash", &variables).ends_with("\nexport LOG='/it'\\''s $HOME'"));
    assert!(format_variable_setup("pwsh", &variables).ends_with("\n$env:LOG = '/it''s $HOME'"));
}
