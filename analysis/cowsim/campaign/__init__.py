"""Running many runs on either kernel, on local cores or a Dask cluster, and only those that are missing."""

from cowsim.campaign.described import write_jobs
from cowsim.campaign.driver import plan_runs, run_campaign
from cowsim.campaign.locking import holding
from cowsim.campaign.records import Campaign, Failure, Job, Timing

__all__ = ["Campaign", "Failure", "Job", "Timing", "holding", "plan_runs", "run_campaign", "write_jobs"]
