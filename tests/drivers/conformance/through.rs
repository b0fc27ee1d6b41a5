//! Replaces the sources of cases with what they become on a trip through another language.

use super::case::Case;
use super::judge::{Verdict, judge};
use super::settings::Settings;
use crate::trip::{self, Route};

/// Each case after its trip, or the reason why it has none.
pub fn travelled(cases: &[Case], route: &Route, settings: &Settings) -> Vec<Result<Case, Verdict>> {
    let options = settings.options.clone();
    let trips = trip::start(route, &Vec::from_iter(cases.iter().map(|case| (&case.sources[..], &case.options))));
    let arrive = |(trip, case): (Result<trip::Trip, String>, &Case)| {
        let trip = trip.map_err(|reason| Verdict::Refused(format!("on the way there: {reason}")))?;
        let draws = trip.jobs(&case.draws).map_err(Verdict::Failed)?;
        let draws = draws.into_iter().map(|job| job.options(options.clone())).collect();
        Ok(Case { sources: trip.sources, options: options.clone(), draws, ..case.clone() })
    };
    trips.into_iter().zip(cases).map(arrive).collect()
}

/// Like [`judge`], after the trip that the settings ask for.
pub fn verdicts(cases: &[Case], settings: &Settings) -> Vec<Verdict> {
    let Some(route) = &settings.route else { return judge(cases, settings.aim, settings.depth) };
    let cases = travelled(cases, route, settings);
    let arrived = Vec::from_iter(cases.iter().flatten().cloned());
    let mut judged = judge(&arrived, settings.aim, settings.depth).into_iter();
    cases
        .into_iter()
        .map(|case| case.map_or_else(|verdict| verdict, |_| judged.next().expect("one for each")))
        .collect()
}
