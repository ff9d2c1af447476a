//! A project's settings, checked and ready to use.

use std::path::{Path, PathBuf};

use toml::Spanned;
use uelint_model::Conventions;
use uelint_rules::Rule;

use crate::baseline::Baseline;
use crate::config::{self, Config, LevelTable, plain_path};
use crate::error::Origin;
use crate::house::HouseRules;
use crate::patterns::{Exclusions, Patterns};
use crate::policy::{Levels, Preferences, Selection};
use crate::root::Root;
use crate::selector::Selector;
use crate::{Error, normalize, suppress};

/// A faulty setting adds to `errors` and is left at its default, so that an editor still works.
pub(crate) struct Settings {
    /// Built-in rules, then house rules.
    pub rules: Vec<&'static Rule>,
    pub house: HouseRules,
    pub preferences: Preferences,
    pub exclusions: Exclusions,
    pub conventions: Conventions,
    pub baseline: Option<Baseline>,
    pub file: Option<PathBuf>,
    /// The baseline and house-rule folder in use, which may not exist yet.
    pub depends_on: Vec<PathBuf>,
    pub errors: Vec<Error>,
}

impl Settings {
    /// `baseline` takes the place of the one in `uelint.toml`.
    pub fn load(root: &Root, baseline: Option<&Path>) -> Self {
        let mut errors = Vec::new();
        let file = root.settings_file();
        let origin = file.as_ref().and_then(|file| noted(Origin::read(file), &mut errors));
        let origin = origin.unwrap_or_else(|| Origin::new(&root.folder, ""));
        let config = noted(Config::parse(&origin), &mut errors).unwrap_or_default();
        let rules = uelint_rules::catalogue().chain(suppress::RULES).collect();
        Resolver { file, origin, rules, depends_on: Vec::new(), errors }.resolve(&config, baseline)
    }
}

fn noted<T>(result: Result<T, Error>, errors: &mut Vec<Error>) -> Option<T> {
    result.map_err(|error| errors.push(error)).ok()
}

struct Resolver {
    file: Option<PathBuf>,
    origin: Origin,
    rules: Vec<&'static Rule>,
    depends_on: Vec<PathBuf>,
    errors: Vec<Error>,
}

impl Resolver {
    fn resolve(mut self, config: &Config, baseline: Option<&Path>) -> Settings {
        let house = config.house_rules.as_ref().and_then(|folder| self.house_rules(folder));
        let house = house.unwrap_or_default();
        self.rules.extend(house.rules());
        Settings {
            house,
            preferences: self.preferences(config),
            exclusions: Exclusions {
                patterns: self.patterns("exclude", &config.exclude),
                defaults: config.default_excludes.unwrap_or(true),
            },
            conventions: self.conventions(&config.conventions),
            baseline: self.baseline(config, baseline),
            rules: self.rules,
            file: self.file,
            depends_on: self.depends_on,
            errors: self.errors,
        }
    }

    fn house_rules(&mut self, setting: &Spanned<String>) -> Option<HouseRules> {
        let folder = self.path("house-rules", setting)?;
        if !folder.is_dir() {
            self.fault("house-rules", setting, &format!("there is no folder `{setting}`"));
            return None;
        }
        Some(HouseRules::load(&folder, &self.rules, &mut self.errors))
    }

    fn baseline(&mut self, config: &Config, given: Option<&Path>) -> Option<Baseline> {
        let baseline = match given {
            Some(file) => {
                self.depends_on.push(file.to_owned());
                Baseline::read(file)
            }
            // A team names its baseline first, then writes it.
            None => Baseline::read_or_new(&self.path("baseline", config.baseline.as_ref()?)?),
        };
        noted(baseline, &mut self.errors)
    }

    fn preferences(&mut self, config: &Config) -> Preferences {
        let select = self.selectors("select", &config.select);
        let ignore = self.selectors("ignore", &config.ignore);
        let levels = self.levels("levels", &config.levels);
        let overrides = config.overrides.iter().map(|entry| {
            let paths = self.patterns("overrides.paths", &entry.paths);
            (paths, self.levels("overrides.levels", &entry.levels))
        });
        Preferences {
            selection: Selection { select, ignore },
            levels,
            overrides: overrides.collect(),
        }
    }

    fn conventions(&mut self, written: &config::Conventions) -> Conventions {
        let mut all = Conventions::default();
        all.authority_tests.extend(self.names("authority-tests", &written.authority_tests));
        all.authority_guards.extend(self.names("authority-guards", &written.authority_guards));
        all.grant_functions.extend(self.names("grant-functions", &written.grant_functions));
        all
    }

    /// Calls are matched by bare name, so `UNet::IsServer()` becomes `IsServer`.
    fn names(&mut self, setting: &str, values: &[Spanned<String>]) -> Vec<String> {
        let names = values.iter().filter_map(|value| {
            let name = value.as_ref().trim().trim_end_matches("()").rsplit("::").next()?;
            if name.is_empty() || name.contains(|it: char| !it.is_alphanumeric() && it != '_') {
                let cause = format!("`{value}` is not the name of a function or macro");
                self.fault(&format!("conventions.{setting}"), value, &cause);
                return None;
            }
            Some(name.to_owned())
        });
        names.collect()
    }

    fn selectors(&mut self, setting: &str, values: &[Spanned<String>]) -> Vec<Selector> {
        let each =
            |value| Selector::list(Spanned::<String>::get_ref(value)).map(move |s| (value, s));
        let selectors = values.iter().flat_map(each);
        selectors.filter_map(|(value, selector)| self.known(setting, value, selector)).collect()
    }

    fn levels(&mut self, setting: &str, table: &LevelTable) -> Levels {
        let levels = table.iter().filter_map(|(key, level)| {
            Some((self.known(setting, key, Selector::new(key.as_ref()))?, *level))
        });
        Levels(levels.collect())
    }

    fn known(&mut self, setting: &str, at: &Spanned<String>, name: Selector) -> Option<Selector> {
        let Some(complaint) = name.complaint(&self.rules) else { return Some(name) };
        self.fault(setting, at, &complaint);
        None
    }

    fn patterns(&mut self, setting: &str, values: &[Spanned<String>]) -> Patterns {
        noted(Patterns::new(&self.origin, setting, values), &mut self.errors).unwrap_or_default()
    }

    fn path(&mut self, setting: &str, value: &Spanned<String>) -> Option<PathBuf> {
        let written = noted(plain_path(&self.origin, setting, value), &mut self.errors)?;
        let path = normalize(&self.origin.folder().join(written));
        self.depends_on.push(path.clone());
        Some(path)
    }

    fn fault(&mut self, setting: &str, at: &Spanned<String>, cause: &str) {
        self.errors.push(self.origin.error(at.span(), format!("in `{setting}`: {cause}")));
    }
}
