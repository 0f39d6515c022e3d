//! Reconstructs the todo list from the calls that change it.

use serde::Deserialize;
use serde_json::Value;

use crate::log::Todo;

pub const TASK_TOOLS: [&str; 3] = ["TodoWrite", "TaskCreate", "TaskUpdate"];

struct Task {
    id: String,
    status: String,
    subject: String,
}

#[derive(Default)]
pub struct TaskList {
    tasks: Vec<Task>,
}

impl TaskList {
    /// Applies a successful call of one of [`TASK_TOOLS`], and returns the resulting list.
    pub fn apply_call(&mut self, tool: &str, input: &Value, result: &str) -> Option<Vec<Todo>> {
        match tool {
            "TodoWrite" => return Vec::deserialize(&input["todos"]).ok(),
            "TaskCreate" => {
                let id = result.strip_prefix("Task #")?.split(' ').next()?;
                let subject = input["subject"].as_str()?;
                self.tasks.retain(|task| task.id != id);
                self.tasks.push(Task { id: id.into(), status: "pending".into(), subject: subject.into() });
            }
            _ => {
                let task = self.tasks.iter_mut().find(|task| input["taskId"] == task.id)?;
                for (name, field) in [("status", &mut task.status), ("subject", &mut task.subject)] {
                    if let Some(value) = input[name].as_str() {
                        *field = value.into();
                    }
                }
                self.tasks.retain(|task| task.status != "deleted");
            }
        }
        Some(
            self.tasks.iter().map(|task| Todo { status: task.status.clone(), content: task.subject.clone() }).collect(),
        )
    }
}
