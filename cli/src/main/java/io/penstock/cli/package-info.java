/** The {@code penstock} command: its entry point, and the options that its subcommands share. */
@NullMarked
package io.penstock.cli;

import org.jspecify.annotations.NullMarked;
