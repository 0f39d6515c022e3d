//! Projects: their list, and a directory's move from one to another.

use super::list::format_limited_list;
use crate::project::ProjectMessage;
use crate::render::{Audience, localize};
use crate::service::projects::{ProjectAssignment, ProjectSummary};

const MAX_LISTED_PROJECTS: usize = 50;

pub fn format_project_message(message: &ProjectMessage, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    match message {
        ProjectMessage::JoinedClone { project, other_directory } => {
            let directory = other_directory.display();
            localize!(
                audience,
                "This clone shares the notes and logs of the project {project}, last used in {directory}, because \
                 they have the same origin. To keep it apart, run {memory_command} detach.",
                "此克隆与项目 {project}（上次在 {directory} 使用）的 origin 相同，因此共用笔记和日志。如需分开，请运行 {memory_command} detach。"
            )
        }
        ProjectMessage::EarlierProject { project } => localize!(
            audience,
            "This directory starts with an empty project, because it is not the one that was at this path before. \
             To use the earlier notes and logs, run {memory_command} attach {project}",
            "此目录与该路径上原来的目录不是同一个，因此从空项目开始。如需使用原来的笔记和日志，请运行 {memory_command} attach {project}"
        ),
    }
}

pub fn format_detachment(assignment: &ProjectAssignment, audience: Audience) -> String {
    let directory = assignment.directory.display();
    localize!(audience, "{directory} now has an empty project of its own.", "{directory} 现在使用一个独立的空项目。")
        + &format_previous_project(assignment, audience)
}

pub fn format_attachment(assignment: &ProjectAssignment, audience: Audience) -> String {
    let ProjectAssignment { directory, project, previous_project } = assignment;
    let directory = directory.display();
    if previous_project.as_ref() == Some(project) {
        return localize!(
            audience,
            "{directory} already uses the project {project}.",
            "{directory} 已经在使用项目 {project}。"
        );
    }
    localize!(audience, "{directory} now uses the project {project}.", "{directory} 现在使用项目 {project}。")
        + &format_previous_project(assignment, audience)
}

pub fn format_projects(projects: &[ProjectSummary], current_project: Option<&str>, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    let heading = localize!(
        audience,
        "Run {memory_command} attach PROJECT with one of these projects:",
        "运行 {memory_command} attach <项目> 可加入以下项目之一："
    );
    let format_project = |ProjectSummary { id, directory }: &ProjectSummary| {
        if current_project == Some(id) {
            localize!(audience, "{id}  {directory}  (current)", "{id}  {directory}（当前）")
        } else {
            format!("{id}  {directory}")
        }
    };
    heading + &format_limited_list(projects.iter().map(format_project), MAX_LISTED_PROJECTS, audience)
}

fn format_previous_project(assignment: &ProjectAssignment, audience: Audience) -> String {
    let memory_command = audience.memory_command;
    let Some(project) = &assignment.previous_project else { return String::new() };
    localize!(
        audience,
        "\nThe previous project keeps its notes and logs, and this session's log stays where it began. \
         To go back, run {memory_command} attach {project}",
        "\n原项目的笔记和日志保持不变，本会话的日志仍写在原处。如需恢复，请运行 {memory_command} attach {project}"
    )
}
