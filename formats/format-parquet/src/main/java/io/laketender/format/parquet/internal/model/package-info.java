/**
 * What is asked for and what was written, as plain records, and the types of DuckLake's columns.
 * The names of the records' components are a stored format, since plan files hold them.
 */
@NullMarked
package io.laketender.format.parquet.internal.model;

import org.jspecify.annotations.NullMarked;
