"""The Spark settings under which several training workers cannot run."""

import pytest

from catspark import CatsparkError
from catspark.encoders.engine.execution.distributor import check_cluster

DYNAMIC_ALLOCATION, SSL = {"spark.dynamicAllocation.enabled": "TRUE"}, {"spark.ssl.enabled": "true"}


@pytest.mark.parametrize(
    ("settings", "remedy", "message"),
    [
        (DYNAMIC_ALLOCATION, {"spark.dynamicAllocation.enabled": "false"}, "spark.dynamicAllocation.enabled=false"),
        (DYNAMIC_ALLOCATION, {"spark.master": "local[2]"}, "numWorkers=1"),
        (SSL, {"pytorch.spark.distributor.ignoreSsl": "true"}, "pytorch.spark.distributor.ignoreSsl=true"),
    ],
)
def test_unsupported_setting_error_names_remedy(settings, remedy, message):
    settings = {"spark.master": "yarn"} | settings
    with pytest.raises(CatsparkError, match=message):
        check_cluster(settings, 2)
    check_cluster(settings | remedy, 2)
