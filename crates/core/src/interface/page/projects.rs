//! The entries of the project selector.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::service::projects::ProjectSummary;

const ID_SUFFIX_BYTES: usize = 4;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabeledProject {
    #[serde(flatten)]
    project: ProjectSummary,
    label: String,
}

/// Labels each project with its directory's name. Projects of one name also get the nearest parent directory in which
/// they differ or, at the same path, the end of their id.
pub fn label_projects(projects: Vec<ProjectSummary>) -> Vec<LabeledProject> {
    // Counts the projects that have a directory name, and a given ancestor at a given depth.
    let mut counts: FxHashMap<(&str, usize, &str), usize> = FxHashMap::default();
    for project in &projects {
        let names = list_names(&project.directory);
        for (depth, ancestor) in names.iter().enumerate() {
            *counts.entry((names[0], depth, ancestor)).or_default() += 1;
        }
    }
    let create_label = |ProjectSummary { id, directory }: &ProjectSummary| {
        let names = list_names(directory);
        let Some(&name) = names.first() else { return directory.clone() };
        match (0..names.len()).find(|&depth| counts[&(name, depth, names[depth])] == 1) {
            Some(0) => name.into(),
            Some(depth) => format!("{name} · {}", names[depth]),
            None => format!("{name} · {}", &id[id.floor_char_boundary(id.len().saturating_sub(ID_SUFFIX_BYTES))..]),
        }
    };
    let labels: Vec<_> = projects.iter().map(create_label).collect();
    projects.into_iter().zip(labels).map(|(project, label)| LabeledProject { project, label }).collect()
}

/// The components of `directory`, last first.
fn list_names(directory: &str) -> Vec<&str> {
    directory.rsplit(['/', '\\']).filter(|name| !name.is_empty()).collect()
}

#[test]
fn projects_of_one_name_have_distinct_labels() {
    let cases = [
        ("shop-0001", "/home/shop", "shop"),
        ("api-0002", "/home/acme/services/api", "api · acme"),
        ("api-0003", r"C:\globex\services\api", "api · globex"),
        ("web-0004", "/home/web", "web · 0004"),
        ("web-0005", "/home/web", "web · 0005"),
        ("root-0006", "/", "/"),
    ];
    let projects = cases.map(|(id, directory, _)| ProjectSummary { id: id.into(), directory: directory.into() });
    let labels: Vec<_> = label_projects(projects.into()).into_iter().map(|project| project.label).collect();
    assert_eq!(labels, cases.map(|(.., expected)| expected));
}
