/** The options of {@code penstock export}, which make the settings of an export job. */
@NullMarked
package io.penstock.cli.export;

import org.jspecify.annotations.NullMarked;
