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
