/** Validation that both connectors share. It attaches each error to the setting at fault. */
@NullMarked
package io.penstock.connector.config;

import org.jspecify.annotations.NullMarked;
