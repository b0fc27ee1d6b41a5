//! A job with the numbers that it must give.

use shadebake_tests::{Failure, Job, Outcome, Runner, Target, run_all};

pub struct Case {
    name: String,
    job: Job,
    expected: Vec<f64>,
    read: fn(&Outcome) -> Vec<f64>,
}

impl Case {
    pub fn new<T: Into<f64> + Copy>(name: &str, job: Job, read: fn(&Outcome) -> Vec<f64>, expected: &[T]) -> Self {
        Self { name: name.to_owned(), job, expected: expected.iter().map(|&value| value.into()).collect(), read }
    }

    /// The block `Out` starts with these integers.
    pub fn ints(name: &str, job: Job, expected: &[i32]) -> Self {
        Self::new(name, job, |outcome| outcome.out::<i32>().into_iter().map(f64::from).collect(), expected)
    }

    /// The picture starts with these components, from its top left.
    pub fn picture(name: &str, job: Job, expected: &[f32]) -> Self {
        Self::new(name, job, |outcome| outcome.picture().concat(), expected)
    }
}

/// A kernel of one thread, unless `text` says otherwise. It has `int v[]` to write to, and `zero`, which is no constant.
pub fn kernel(text: &str) -> Job {
    let (extensions, text): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.contains("#extension"));
    let extensions = extensions.join("\n");
    let text = text.join("\n");
    let size = if text.contains("local_size") { "" } else { "layout(local_size_x = 1) in;" };
    Job::compute(&format!(
        "#version 450\n{extensions}\n{size}\nlayout(std430, binding = 0) buffer Out {{ int v[]; }};\n\
         #define zero int(gl_WorkGroupID.z)\n{text}\n"
    ))
}

#[track_caller]
pub fn check(cases: impl IntoIterator<Item = Case>) {
    let cases: Vec<Case> = cases.into_iter().collect();
    let jobs: Vec<Job> = cases.iter().map(|case| case.job.clone()).collect();
    let mut failures = Vec::new();
    for (case, outcome) in cases.iter().zip(run_all(Target::Msl, &jobs)) {
        let found = outcome.map(|outcome| (case.read)(&outcome).into_iter().take(case.expected.len()).collect());
        match found.as_ref().map(Vec::as_slice) {
            Ok(found) if are_close(found, &case.expected) => {}
            Ok(found) => failures.push(failure(&case.name, &case.job, &format!("{found:?}, not {:?}", case.expected))),
            Err(error) => failures.push(failure(&case.name, &case.job, &error.to_string())),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Checks that each job gives the same numbers in MSL as its twin does on each of the `peers`. macOS has none
/// of their drivers, so there the jobs only run, which gives them to Apple's compiler.
#[track_caller]
pub fn compare(names: &[&str], jobs: &[Job], peers: &[(Runner, &[Job])], read: fn(&Outcome) -> Vec<f64>) {
    let ours = run_all(Target::Msl, jobs);
    let refused = |((name, job), ours): ((&&str, &Job), &Result<Outcome, _>)| {
        ours.as_ref().err().map(|error: &Failure| failure(name, job, &error.to_string()))
    };
    let mut failures: Vec<String> = names.iter().zip(jobs).zip(&ours).filter_map(refused).collect();
    for &(peer, twins) in if cfg!(target_os = "macos") { &[] } else { peers } {
        for (((name, job), ours), theirs) in names.iter().zip(jobs).zip(&ours).zip(run_all(peer, twins)) {
            let message = match (ours.as_ref().map(read), theirs.as_ref().map(read)) {
                (Err(_), _) => continue,
                (_, Err(error)) => format!("{peer:?}: {error}"),
                (Ok(ours), Ok(theirs)) if are_close(&ours, &theirs) => continue,
                (Ok(ours), Ok(theirs)) => {
                    format!("{ours:?},\nbut {peer:?} gave\n{theirs:?}\n{}", job.listing(Runner::Source))
                }
            };
            failures.push(failure(name, job, &message));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn are_close(found: &[f64], expected: &[f64]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3)
}

fn failure(name: &str, job: &Job, message: &str) -> String {
    format!("FAILED {name}: {message}\n{}", job.listing(Target::Msl))
}
