//! Tests through the real binary, a real compiler and a real pty: one file for each feature.

mod browser;
mod downloads;
mod export;
mod gradescope;
mod grading;
mod report;
mod review;
mod saving;
mod support;

#[cfg(target_os = "linux")]
mod containment;
#[cfg(target_os = "linux")]
mod doctor;
#[cfg(target_os = "linux")]
mod repeatable;
#[cfg(target_os = "linux")]
mod runner;
#[cfg(target_os = "linux")]
mod runner_lab;
