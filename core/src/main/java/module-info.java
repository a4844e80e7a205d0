/** Rules, algorithms and decisions, made in local memory. */
// The targets of the qualified exports are built later.
@SuppressWarnings("module")
module dev.headgate {
    requires transitive dev.headgate.annotations;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires static transitive org.jspecify;
    requires java.logging;
    requires java.xml;
    // The build bundles these, and takes them out of the descriptor.
    requires com.github.benmanes.caffeine;
    requires com.google.gson;
    requires inet.ipaddr;
    requires jakarta.validation;
    requires java.management;
    requires org.hibernate.accessor;
    requires org.hibernate.validator;
    requires org.snakeyaml.engine;

    exports dev.headgate;
    exports dev.headgate.config;
    exports dev.headgate.decision;
    exports dev.headgate.fleet;
    exports dev.headgate.health;
    exports dev.headgate.http;
    exports dev.headgate.live;
    exports dev.headgate.rule;
    exports dev.headgate.time;
    exports dev.headgate.internal to
            dev.headgate.jaxrs,
            dev.headgate.servlet,
            dev.headgate.spring;
    exports dev.headgate.internal.config to
            dev.headgate.server,
            dev.headgate.spring;
    exports dev.headgate.internal.engine to
            dev.headgate.server,
            dev.headgate.spring;
    exports dev.headgate.internal.http to
            dev.headgate.jaxrs,
            dev.headgate.server,
            dev.headgate.servlet,
            dev.headgate.spring;
    exports dev.headgate.internal.live to
            dev.headgate.admin,
            dev.headgate.redis;
    exports dev.headgate.internal.monitoring to
            dev.headgate.redis;
    exports dev.headgate.internal.rule to
            dev.headgate.processor,
            dev.headgate.server,
            dev.headgate.spring;
    exports dev.headgate.internal.share to
            dev.headgate.redis;
    exports dev.headgate.internal.syntax to
            dev.headgate.admin,
            dev.headgate.redis,
            dev.headgate.server,
            dev.headgate.spring;
    exports dev.headgate.internal.usage to
            dev.headgate.redis;
    exports dev.headgate.internal.window to
            dev.headgate.redis,
            dev.headgate.server;

    uses dev.headgate.internal.share.Master.Provider;
    // Hibernate Validator looks for these, under their bundled name.
    uses jakarta.validation.ConstraintValidator;
    uses jakarta.validation.valueextraction.ValueExtractor;
    uses org.hibernate.validator.spi.bean.BeanConfigurer;
}
