//! Reports, all drawn from the saved results alone.
