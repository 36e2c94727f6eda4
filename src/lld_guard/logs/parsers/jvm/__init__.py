"""Tools for Java, Kotlin and Scala."""
