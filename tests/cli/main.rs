//! Tests through the real binary, a real compiler and a real pty: one file for each feature.

mod support;
